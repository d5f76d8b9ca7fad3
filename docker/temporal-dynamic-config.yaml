# The width of the id columns in Temporal's MySQL schema.
limit.maxIDLength:
  - value: 255
system.enableActivityEagerExecution:
  - value: true
frontend.enableServerVersionCheck:
  - value: false
