-- Keeps, of a relation of series, the lines on the days in its column "wanted" (a bill.Days), and totals them again.
select
    * exclude (wanted, kept, kept_dates, kept_costs, kept_quantities) replace (
        len(kept_dates)::integer as lines,
        (days & wanted)::integer as days,
        list_sum(kept_costs) as cost,
        list_sum(kept_quantities) as quantity,
        case when days & wanted = days then weekend_quantity
            else coalesce(list_sum(list_where(kept_quantities, list_transform(kept_dates, lambda d: isodow(d) > 5))), 0)
        end as weekend_quantity,
        kept_dates as dates,
        kept_costs as costs,
        kept_quantities as quantities,
        case when len(list_costs) > 0 then list_where(list_costs, kept) end as list_costs,
        case when len(additional_infos) > 0 then list_where(additional_infos, kept) end as additional_infos
    )
from (
    select
        *,
        list_where(dates, kept) as kept_dates,
        list_where(costs, kept) as kept_costs,
        list_where(quantities, kept) as kept_quantities
    from (
        -- A series that is kept whole may be thinned, and then its one date is not one of its days.
        select *, list_transform(dates, lambda d: days & wanted = days or (wanted >> (d - "month")) & 1 = 1) as kept
        from ({{.}})
        where days & wanted <> 0
    )
)
where len(kept_dates) > 0
