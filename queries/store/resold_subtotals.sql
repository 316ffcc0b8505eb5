-- A relation of totals by month, currency and subscription.
select "month", currency, subscription, max(subscription_name), sum(cost)::varchar, sum(lines)::bigint, bit_or(days)
from ({{.}})
group by all
order by all
