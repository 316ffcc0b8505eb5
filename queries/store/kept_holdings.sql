-- The series of the given files, each with the days on which its holding still counts. $1 lists the holdings.
select series.*, holding.live as wanted
from ({{include "store/series.sql" .}}) as series
join (
    select unnest(from_json($1, '[{"account": "varchar", "profile": "varchar", "subscription": "varchar",
        "resource_group": "varchar", "usage": "boolean", "live": "integer"}]'), max_depth := 2)
) as holding
    on holding.account = series.billing_account and holding.profile = series.billing_profile
    and holding.subscription = series.subscription and holding.resource_group = series.resource_group
    and holding."usage" = (series.charge_type = 'Usage')
