import type { Migration } from './migration.js';

export const compatibilityViews: Migration = { version: 3, creates: [], statements: [] };
