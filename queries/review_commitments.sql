-- The reservations and savings plans that were not fully used, by amortized cost. A bill gives them only an ID,
-- so each is named after the meter that it covered most.
select
    max(pricing_model),
    coalesce(max(meter) filter (where place = 1 and not unused), ''),
    cast(sum(cost) as varchar),
    cast(sum(cost) filter (where unused) as varchar)
from (
    select *, row_number() over (partition by commitment order by unused, cost desc, meter, pricing_model) as place
    from (
        select commitment, pricing_model, meter, charge_type like 'Unused%' as unused, sum(cost) as cost
        from {{totals .}}
        where charge_type like 'Unused%' or charge_type = 'Usage' and pricing_model in ('Reservation', 'SavingsPlan')
        group by 1, 2, 3, 4
    )
)
group by commitment
having sum(cost) filter (where unused) > 0
order by sum(cost) filter (where unused) desc, commitment
