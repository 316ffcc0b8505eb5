-- A selection for usage.sql: every line, held by its resource or by the workload that stands for it.
select *,
    case when resource = '' then 'none/' || subscription || '/' || resource_group
        when is_alone then resource
        when churns then workload
        else pool
    end as holder,
    {{hash "meter_id, region, commitment, coalesce(frequency, ''), layout, case when is_alone then subscription else '' end"}}
        as part
from (
    select *, charge_type <> 'Usage' or {{hash "subscription, resource"}} in (select life from alone) as is_alone,
        {{hash "subscription, resource_group"}} as home
    from {{totals .Scope}}
) as charged
join held using (home)
