-- The given files' cost by currency and subscription.
select currency, subscription, max(subscription_name), sum(cost)::varchar, sum(lines)::bigint, bit_or(days)
from ({{include "store/series.sql" .}})
group by currency, subscription
order by currency, subscription
