-- One table of the catalog, a row of JSON per row.
select to_json(t)::varchar from catalog.{{.}} as t
