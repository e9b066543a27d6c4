// Package systemtest tests and times ensue as real processes, on real brokers. It has only tests.
//
// The test binary doubles as ensue, so the tests need no separate build. They run only on Linux and only if
// ENSUE_TEST_SYSTEM is set, because they take minutes. A test that lacks anything skips, and says what it needs.
// No process outlives its test, and the brokers that the tests start listen only on loopback.
//
// Two more variables are read: ENSUE_TEST_BROKERS names a running broker, for the tests that start none themselves,
// and ENSUE_TEST_ARTICLES names a corpus to use in place of made-up text.
package systemtest
