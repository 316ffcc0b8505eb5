-- The series of a period: whole months as stored, and the months at its ends cut to its days.
-- Files that all have today's columns are read as they are, which is much quicker to plan.
{{if not .Current}}select * from ({{include "store/series.sql" .Whole}})
{{- else if .Whole}}select * from {{parquetAlike .Whole}}{{end}}
{{- range $i, $part := .Parts}}
{{- $series := printf "select * from %s" (parquetAlike .Files)}}
{{- if not $.Current}}{{$series = include "store/series.sql" .Files}}{{end}}
{{if or $i $.Whole (not $.Current)}}union all by name{{end}}
{{include "store/trimmed.sql" (printf "select *, %d as wanted from (%s)" .Days $series)}}
{{- end}}
