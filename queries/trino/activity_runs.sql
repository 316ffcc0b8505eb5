-- The runs that may have been under way in a period: those that started in its months or the one before.
select {{include "trino/run_values.sql" .Wide}} from activity_runs
where month between {{text .First}} and {{text .Last}} {{- with .Clients}} and client in ({{texts .}}){{end}}
