-- The series of a period: whole months as stored, and the months at its ends cut to its days.
select * from ({{include "store/series.sql" .Whole}})
{{- range .Parts}}
union all
{{include "store/trimmed.sql" (printf "select *, %d as wanted from (%s)" .Days (include "store/series.sql" .Files))}}
{{- end}}
