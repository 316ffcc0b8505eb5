-- The days on which each meter ID that has several names went by each, oldest first.
select meter_id, service, subcategory, meter, "month", days
from (
    select *, min(name) over (partition by meter_id) <> max(name) over (partition by meter_id) as renamed
    from (
        select meter_id, service, subcategory, meter, "month", {{bitOr "days"}} as days,
            lower(service || '/' || subcategory || '/' || meter) as name
        from {{totals .}}
        where meter_id <> '' and charge_type = 'Usage'
        group by meter_id, service, subcategory, meter, "month"
    )
)
where renamed
order by "month", meter_id, service, subcategory, meter
