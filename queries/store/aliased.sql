-- Lines as a client's own queries see them.
select * replace ({{include "aliased_tags.sql" .Scope}} as tags)
    {{- if .Scope.Teams.Rules}}, {{.Scope.Value "team"}} as team{{end}}
from ({{.Lines}})
