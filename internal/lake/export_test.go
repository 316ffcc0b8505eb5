package lake

// BeforeSwap returns the job with a function to call before each file is put in place.
func BeforeSwap(job Job, hold func(path string)) Job {
	job.beforeSwap = hold
	return job
}
