-- The lines that a user's query sees. A damaged month has a row for each day that fails when it is read, so only a
-- query that compares date so as to leave that month out gets an answer. Every other column comes from the failure, so that no
-- condition on one can pass it by, and unnest makes even count(*) meet it.
select * from ({{.Lines}})
{{- range .Damage}}
union all by name
select date, fault::decimal(38, 18) as cost, fault::decimal(38, 18) as quantity
    {{- range descriptions}}, fault::{{type .}} as {{.Name}}{{end}}
from (
    select date, unnest(error(if(date is null, '', {{text .Error}}))::varchar[]) as fault
    from (select {{date .Month.First}} + range::integer as date from range({{.Month.Period.Len}}))
)
{{- end}}
