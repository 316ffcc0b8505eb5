-- A selection for usage.sql: every line, held by its resource or by the workload that stands for it.
-- Resources that come and go under new names are folded into their place. On a large bill, those that swing too little
-- to matter alone are pooled, so that what is read follows the number of workloads and not of lines.
{{- $day := printf `date_diff('day', %s, "month")` (date .Scope.Period.First)}}
with lives as (
    select *, ended - began + 1 as span, {{include "events/place.sql" nil}} as place,
        began > {{.FirstKnown}} and ended < {{.LastKnown}} and ended - began < 30 as passed
    from (
        select {{hash "subscription, resource"}} as life, max(subscription) as subscription,
            max(resource_group) as resource_group,
            min({{$day}} + {{lowestBit "days"}}) as began, max({{$day}} + floor(log2(days))) as ended,
            greatest({{range .Months}}sum(case when "month" = {{date .First}} then cast(peak as double) else 0 end), {{end}}0)
                - least({{range .Months}}sum(case when "month" = {{date .First}} then cast(cost as double) else 0 end) / {{.Len}}, {{end}}1e18)
                as swing
        from {{totals .Scope}}
        where charge_type = 'Usage' and resource <> ''
        group by 1
    )
),
places as (
    -- A place churns when resources were born and died there on several days. Less will do in a group that a service
    -- manages, where the long-lived belong to the workload too, and for many machines that last a day or two.
    select subscription, place, case when managed then 1e9 else 2 * mean_span + 3 end as longest
    from (
        select subscription, place, count(*) as born, count(distinct began) as birthdays, avg(span) as mean_span,
            place like 'databricks-rg-%' or place like 'mc!_%' escape '!' or place like 'azurebatch-%' as managed
        from lives
        where passed
        group by subscription, place
    )
    where birthdays >= 4 or birthdays >= 2 and (managed or born >= 6 and mean_span <= 3)
),
folded as (
    select life, workload
    from (
        select life, case when span <= longest then 'churn/' || subscription || '/' || place end as workload
        from lives left join places using (subscription, place)
    )
    where workload is not null
),
pooled as (
    select life, 'pool/' || case when subscription in ({{texts .Apart}}) then subscription else '' end as workload
    from (
        select life, subscription, swing, row_number() over (order by swing desc, life) as ranking
        from lives left join places using (subscription, place)
        where longest is null or span > longest
    )
    where ranking > {{.Most}} and swing < {{printf "%e" .LeastSwing}}
)
select *,
    case when charge_type = 'Usage' and workload is not null then workload
        when resource = '' then 'none/' || subscription || '/' || resource_group
        else resource
    end as holder,
    concat_ws(' ', meter_id, region, commitment, cast(exchange_rate as varchar), frequency, layout,
        case when workload is null then subscription end) as part
from (select *, {{hash "subscription, resource"}} as life from {{totals .Scope}}) as charged
left join (select * from folded union all select * from pooled) as held using (life)
