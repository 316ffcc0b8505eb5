attach {{text .}} as catalog (read_only)
