-- The relations that events/lines.sql reads: alone, the resources that are judged on their own, and held, where the
-- others of each resource group go.
-- Resources that come and go under new names are folded into their place. On a large bill, those that swing too little
-- to matter alone are pooled, so that what is read follows the number of workloads and not of lines.
-- There may be millions of resources, so they and their homes go by numbers.
{{- $day := printf `date_diff('day', %s, "month")` (date .Scope.Period.First)}}
homes as (
    select {{hash "subscription, resource_group"}} as home, subscription, place, {{hash "subscription, place"}} as site
    from (
        select subscription, resource_group, {{include "events/place.sql" nil}} as place
        from {{totals .Scope}}
        group by subscription, resource_group
    )
),
lives as (
    select life, site, began, ended - began + 1 as span, swing,
        began > {{.FirstKnown}} and ended < {{.LastKnown}} and ended - began < 30 as passed
    from (
        select {{hash "subscription, resource"}} as life, max({{hash "subscription, resource_group"}}) as home,
            min(cast({{$day}} + {{lowestBit "days"}} as smallint)) as began,
            max(cast({{$day}} + floor(log2(days)) as smallint)) as ended,
            -- A rise that matters to the whole bill shows in a month's total. One of a few dollars shows only in its peak.
            greatest({{range .Months}}cast(sum(case when "month" = {{date .First}} then {{if $.Peaks}}peak{{else}}cost{{end}} else 0 end) as double)
                {{- if not $.Peaks}} / {{.Len}}{{end}}, {{end}}0)
                - least({{range .Months}}cast(sum(case when "month" = {{date .First}} then cost else 0 end) as double) / {{.Len}}, {{end}}1e18)
                as swing
        from {{totals .Scope}}
        where charge_type = 'Usage' and resource_id <> ''
        group by 1
    ) as lived
    join homes using (home)
),
sites as (
    -- A place churns when resources were born and died there on several days. Less will do in a group that a service
    -- manages, where the long-lived belong to the workload too, and for many machines that last a day or two.
    select site, subscription, place, case
            when birthdays >= 2 and (false{{range computeGroups}} or strpos(place, {{text .}}) = 1{{end}}) then 1e9
            when birthdays >= 4 or birthdays >= 2 and born >= 6 and mean_span <= 3 then 2 * mean_span + 3
            else 0
        end as longest
    from (select distinct site, subscription, place from homes) as places
    left join (
        select site, count(*) as born, count(distinct began) as birthdays, avg(span) as mean_span
        from lives
        where passed
        group by site
    ) as births using (site)
),
alone as (
    select life
    from (
        select life, swing, row_number() over (order by swing desc, life) as ranking
        from lives join sites using (site)
        where span > longest
    )
    where ranking <= {{.Most}} or swing >= {{printf "%e" .LeastSwing}}
),
held as (
    select home, longest > 0 as churns, 'churn/' || sites.subscription || '/' || sites.place as workload,
        'pool/' || case when sites.subscription in ({{texts .Apart}}) then sites.subscription else '' end as pool
    from homes join sites using (site)
)
