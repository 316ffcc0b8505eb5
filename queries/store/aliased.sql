-- Lines as a client's own queries see them.
select * replace ({{include "aliased_tags.sql" .Scope}} as tags) from ({{.Lines}})
