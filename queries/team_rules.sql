-- The indexes of the rules for teams and shared pools that take some line.
select distinct {{teamRule .}} from {{totals .}}
