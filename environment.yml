# The programs behind the embedded services. They are installed once into the cache folder when PATH lacks them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - mysql-server=8.4
  - temporalio-cli
