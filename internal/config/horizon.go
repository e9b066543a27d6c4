package config

import (
	"fmt"
	"strconv"
	"time"

	"ensue/infer/forecast"
)

// ParseHorizon reads a horizon such as 7d, 2w or 7, and returns its days. Empty text is zero.
func ParseHorizon(text string) (days int, err error) {
	const day = 24 * time.Hour
	if text == "" {
		return 0, nil
	}
	days, err = strconv.Atoi(text)
	if length, parseErr := ParseDuration(text); parseErr == nil && length%day == 0 {
		days, err = int(length/day), nil
	}
	if err != nil || days < 1 || days > forecast.MostDays {
		return 0, fmt.Errorf("%.40q is no horizon; give whole days from 1d to %dd", text, forecast.MostDays)
	}
	return days, nil
}
