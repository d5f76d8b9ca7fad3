import { tablesMigration } from './migration.js';

const STATUS = "ENUM('identified', 'custom', 'pending', 'unreachable', 'none')";

const TABLES = {
  license_source: `
    id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY,
    key_hash BINARY(16) NOT NULL,
    kind VARCHAR(20) NOT NULL,
    locator TEXT NOT NULL,
    waiting_versions INT UNSIGNED NOT NULL DEFAULT 0,
    UNIQUE KEY by_key (key_hash)`,

  version_license: `
    version_id INT UNSIGNED PRIMARY KEY,
    source_id INT UNSIGNED,
    status ${STATUS} NOT NULL,
    expression VARCHAR(700),
    origin ENUM('expression', 'known-url', 'embedded-file', 'github', 'git', 'web', 'llm', 'override'),
    inferred BOOL NOT NULL,
    live BOOL NOT NULL,
    KEY by_source (source_id)`,

  license_tally: `
    status ${STATUS} NOT NULL,
    expression VARCHAR(700) NOT NULL,
    versions INT NOT NULL,
    PRIMARY KEY (status, expression)`,
};

export const licenseSchema = tablesMigration(2, TABLES);
