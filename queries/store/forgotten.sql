select location from catalog.seen where outcome = 'forgotten' order by location
