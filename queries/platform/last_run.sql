-- The month of the last activity run that started in a period, if any did.
select substr(cast(cast(started as date) as varchar), 1, 7)
from ({{activityRuns .}})
where cast(started as date) between {{date .First}} and {{date .Last}}
order by started desc limit 1
