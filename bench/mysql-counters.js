/** The rows that the whole server has read and written since it started. */
export async function countRows(db) {
  const rows = await db.rows("SHOW GLOBAL STATUS LIKE 'Innodb_rows_%'");
  const count = (name) => Number(rows.find((row) => row.Variable_name === `Innodb_rows_${name}`).Value);
  return { read: count('read'), written: count('inserted') + count('updated') + count('deleted') };
}

/** Data and indexes, without the free space in the files. */
export async function databaseBytes(db) {
  const ours = "FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type = 'BASE TABLE'";
  for (const { name } of await db.rows(`SELECT table_name AS name ${ours}`)) await db.run(`ANALYZE TABLE ${name}`);
  return Number((await db.only(`SELECT SUM(data_length + index_length) AS bytes ${ours}`)).bytes);
}
