// Package systemtest tests and times ensue as real processes, on real brokers.
// It has only tests, which run if ENSUE_TEST_SYSTEM is set.
package systemtest
