{{/* The columns that identify a row and a meter within it, for both a select list and a group by. */ -}}
{{range $i, $by := .By}}{{if $i}}, {{end}}
    {{- if $.Crowded $by}}{{$kept := printf "cast(%s as varchar) in (%s)" (hash $.Owners) (texts $.Kept)}}
        {{- if $.Marked}}{{$kept = "is_kept"}}{{end -}}
        case when {{$kept}} then {{$.Value $by}} else chr(30) end, case when {{$kept}} then {{$.Name $by}} else '' end
    {{- else}}{{$.Value $by}}, {{$.Name $by}}{{end}}
{{- end}}
{{- if .ByMeter}}, meter_id, service, subcategory, meter{{end}}
{{- /* no line end, so that a comma can follow */ -}}
