create or replace view {{.Name}} as {{.Select}}
