-- Widens a table that an earlier spend made. Files without the column give null.
alter table activity_runs add column if not exists {{.}}
