-- Widens a table that an earlier spend made. Files without the column give null.
alter table lines add column if not exists {{.Name}} {{type .}}
