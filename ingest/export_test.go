package ingest

// CommittingEachRun makes an ingest commit after every run, as a long one does now and then.
func CommittingEachRun(o Options) Options {
	o.checkpoint = 1
	return o
}
