import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { migrate, MIGRATIONS } from '../../../src/db/migrate.js';
import { openDatabase } from '../../../src/db/open.js';
import { acquireServices } from '../../../src/local/services.js';
import { openSession } from '../../../src/local/session.js';
import { readSettings } from '../../../src/support/settings.js';
import { quietLog, scratchFolder } from '../../support/crawler.js';

// The supervisor is a process of its own, and so keeps the real version.
vi.mock('../../../src/support/product.js', async (original) => ({ ...(await original()), PRODUCT_VERSION: '99.0.0' }));

test("an embedded database is upgraded only once the older release's commands have ended", async () => {
  const home = join(scratchFolder(), 'home');
  const older = await acquireServices({ home, mysql: true, temporal: false, log: quietLog });
  onTestFinished(() => older.release({ wait: true }));
  const db = await openDatabase(older.databaseUrl!);
  await migrate(db, { upgrade: true, migrations: MIGRATIONS.slice(0, 3) });
  await db.close();
  const open = () => openSession(readSettings({ home, logLevel: 'silent' }, {}), { waitForStop: true });

  await expect(open()).rejects.toThrow(/has schema version 3.*Stop the workers/);

  // The services linger after this, as they do after a command.
  await older.release();
  const session = await open();
  await session.close();
  expect(session.schema).toEqual({ from: 3, to: MIGRATIONS.length });
});
