detach database if exists catalog;
attach {{text .}} as catalog (read_only)
