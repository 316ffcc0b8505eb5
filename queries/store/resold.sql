-- A customer's part of a relation of lines or totals, at the selling price. Every column from which the buying price
-- would follow is replaced: a reseller often buys at the list price, so under a markup that goes too.
{{- $money := "decimal(38, 18)"}}
{{- if not .Priced}}
select *
{{- else if .Retail}}
-- What costs nothing under a commitment was paid for by another line, whatever its list cost.
{{- $covered := "pricing_model in ('Reservation', 'SavingsPlan')"}}
select * exclude (sold) replace (
    list_price as unit_price, null::varchar as invoice,
    {{- if .Totals}}
    sold as costs, list_sum(sold) as cost, coalesce(list_sum(list_filter(sold, lambda c: c > 0)), 0) as peak
    {{- else}}
    sold as cost
    {{- end}}
)
from (select *,
    {{- if .Totals}}
    list_transform(costs, lambda c, i: case when c = 0 and {{$covered}} then c else coalesce(list_costs[i], 0) end)
    {{- else}}
    case when cost = 0 and {{$covered}} then cost else coalesce(nullif(list_cost, 0), case when cost = 0 then cost end
        {{- if not .ForUser}}, 0{{end}}) end
    {{- end}} as sold
{{- else}}
select * replace (
    {{- if .Totals}}
    list_transform(costs, lambda c: (c * {{.Factor}})::{{$money}}) as costs, (peak * {{.Factor}})::{{$money}} as peak,
    null::{{$money}}[] as list_costs,
    {{- end}}
    (cost * {{.Factor}})::{{$money}} as cost, (unit_price * {{.Factor}})::{{$money}} as unit_price,
    null::{{$money}} as list_price, null::{{$money}} as list_cost, null::varchar as invoice
)
{{- end}}
from ({{.From}})
where {{resold .Resale}}
{{- if .Retail}}){{end}}
