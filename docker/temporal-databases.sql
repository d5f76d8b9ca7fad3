-- The MySQL image runs this once, on an empty volume, after it has created the account and database `nuget`.
CREATE DATABASE temporal CHARACTER SET utf8mb4;
CREATE DATABASE temporal_visibility CHARACTER SET utf8mb4;
GRANT ALL ON temporal.* TO 'nuget'@'%';
GRANT ALL ON temporal_visibility.* TO 'nuget'@'%';
