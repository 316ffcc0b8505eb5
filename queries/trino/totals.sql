-- The lines with the measures that add up. The question's own grouping is the only one.
select
    date_trunc('month', date) as "month", cost, quantity, 1 as lines, date, greatest(cost, 0) as peak,
    coalesce(thinned_days, bitwise_left_shift(1, cast(day(date) as integer) - 1)) as days,
    coalesce(thinned_weekend_quantity, if(day_of_week(date) > 5, quantity, 0)) as weekend_quantity,
    {{names descriptions}}, client
from ({{include "trino/period.sql" .}})
