-- A selection for usage.sql: the lines of reservations and savings plans, each held by its commitment.
-- With .OnDemand, also what they could have covered: machines, and the meters that they do cover.
-- part is "METER ID|OWN PRICE|LIST PRICE|EXCHANGE RATE|TERM|FREQUENCY".
{{- $committed := include "savings/committed.sql" nil}}
select *,
    case when {{$committed}} then coalesce(nullif(commitment, ''), commitment_name, '') else '' end as holder,
    concat_ws('|', meter_id, coalesce(cast(unit_price as varchar), ''), coalesce(cast(list_price as varchar), ''),
        coalesce(cast(exchange_rate as varchar), ''), coalesce(cast(term_months as varchar), ''),
        coalesce(frequency, '')) as part
from {{totals .Scope}}
where {{$committed}}
    or charge_type = 'Usage' and pricing_model <> 'Spot' and meter_id <> '' and meter_id in ({{texts .Meters}})
{{- if .OnDemand}}
    or charge_type = 'Usage' and pricing_model <> 'Spot' and (
        {{folded "service"}} = 'virtual machines'
        or meter_id in (select meter_id from {{totals .Scope}} where {{$committed}} and charge_type = 'Usage' and meter_id <> '')
    )
{{- end}}
