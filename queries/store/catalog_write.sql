-- Writes a catalog. Sets of days are integers in which bit 0 is the 1st; money is exact text.
-- The storage version is one that DuckDB 1.x clients can open too.
attach {{text .Path}} as next (storage_version 'v1.2.0', block_size 16384);
begin;

create table next.store as select {{.Format}} as format_version;

-- What each month covers, and the files that count in it. Readers need nothing else.
create table next.months as select unnest(months::struct(
    basis varchar, "month" varchar, covered integer, unsettled integer, latest boolean, monthly boolean, thinned boolean,
    summary boolean, as_of date,
    subtotals struct(currency varchar, subscription varchar, name varchar, cost varchar, lines bigint, covered integer,
        charged integer)[],
    runs struct(run varchar, location varchar, scope varchar, schedule varchar, as_of date, counted integer, lost integer,
        lost_to varchar[])[],
    files varchar[]
)[], max_depth := 2) from staged;

create table next.restatements as select unnest(restatements::struct(
    basis varchar, "month" varchar, currency varchar, "on" date, "before" varchar, "after" varchar,
    meters struct(service varchar, meter varchar, change varchar)[], runs varchar[]
)[], max_depth := 2) from staged;

-- Every run or file that was looked at, so that it is not fetched again.
create table next.seen as select unnest(seen::struct(
    location varchar, version varchar, run varchar, options varchar, outcome varchar, period struct("from" date, "to" date),
    "columns" integer
)[], max_depth := 2) from staged;

-- The runs that still have a say in which lines count.
create table next.runs as select unnest(runs::struct(
    id varchar, location varchar, scope varchar, schedule varchar, usage_only boolean, summary boolean, monthly boolean,
    bases varchar[], period struct("from" date, "to" date), submitted varchar, as_of varchar, modified varchar,
    sequence integer, about varchar[],
    segments struct(
        basis varchar, "month" varchar, files varchar[], trimmed varchar[], thinned boolean, replaced date,
        holdings struct(account varchar, profile varchar, subscription varchar, resource_group varchar, "usage" boolean,
            days integer, live integer)[]
    )[]
)[], max_depth := 2) from staged;

-- The file of each month's activity runs.
create table next.history as select unnest(history::struct("month" varchar, file varchar, runs bigint)[], max_depth := 2) from staged;

-- Every data file with its size and XXH3 hash, and for one no longer used, since when.
create table next.files as select unnest(files::struct(name varchar, retired varchar, size bigint, hash varchar,
    "columns" integer)[], max_depth := 2) from staged;

commit;
detach next;
drop table staged;
