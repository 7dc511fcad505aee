package detect

import "strings"

// randomness says how sure it is that a program made a value up. The less else
// speaks for a secret, the more of it a rule asks for.
type randomness int

const (
	written  randomness = iota // as a person would: tea-kettle
	possibly                   // long, with a digit: release-2024-linux
	probably                   // no name looks so, but a hash does: 9fceb02d0ae598e95dc970b74767f193
	surely                     // neither a name nor a hash: q7Zk2Lw9Xp4Rt8Vb3Nc6
)

// looksRandom is the one test of that.
func looksRandom(value string) randomness {
	const fewestMixed, shortestWithDigit, longerThanAnyWord = 14, 16, 32
	if len(value) < fewestMixed || hasAny(value, isBlank) || isOrdinary(value) {
		return written
	}
	for run := range runsIn(value, between(0, len(value)), isAlnum) {
		if isNoise(run.In(value)) {
			return surely
		}
	}
	isHash := isHex(value) && hasDigit(value) && hasAny(value, isLetter)
	isOneWord := hasOnly(value, isAlnum) && !mayBeCamelCase(value)
	switch {
	case len(value) >= longerThanAnyWord && (isHash || isOneWord), isWellMixed(value, fewestMixed):
		return probably
	case len(value) >= shortestWithDigit && hasDigit(value) && hasOnly(value, isTokenByte):
		return possibly
	}
	return written
}

// isToken reports a value that is one word, with no punctuation but a token's, and at least so random.
func isToken(value string, least randomness) bool {
	return hasOnly(value, isTokenByte) && looksRandom(value) >= least
}

// mayBeCamelCase reports small letters with few capitals among them.
func mayBeCamelCase(value string) bool {
	capitals := 0
	for i := range len(value) {
		if isUpper(value[i]) {
			capitals++
		}
	}
	return capitals > 0 && 100*capitals < 30*len(value) && hasAny(value, isLower)
}

// isWellMixed reports whether digits, small letters and capitals take turns more often than in any name.
func isWellMixed(value string, fewest int) bool {
	count, turns, turnsAtDigits := 0, 0, 0
	for i := range len(value) {
		c, before := value[i], at(value, i-1)
		if !isAlnum(c) {
			continue
		}
		count++
		switch {
		case !isAlnum(before):
		case isDigit(c) != isDigit(before):
			turns++
			turnsAtDigits++
		case isUpper(c) != isUpper(before):
			turns++
		}
	}
	// A name in camel case has many turns too, but few of them at digits.
	percentNeeded := 45
	if turnsAtDigits >= 2 {
		percentNeeded = 20
	}
	return count >= fewest && 100*turns >= percentNeeded*count
}

// isNoise reports a run of letters and digits that is neither hex, nor an alphabet, nor words in camel case.
func isNoise(run string) bool {
	const shortest, shortestBase32, base32BeyondDoubt = 16, 24, 32
	if len(run) < shortest || isHex(strings.TrimPrefix(run, "0x")) {
		return false
	}
	vowels, inWords := 0, 0
	for i := range len(run) {
		if isOneOf(run[i], "aeiouAEIOU") {
			vowels++
		}
		if isUpper(run[i]) {
			if word := skip(run, i+1, isLower) - i; word >= len("Key") {
				inWords += word
			}
		}
	}
	unspeakable := 100*vowels < 30*len(run)
	mostlyWords := 100*inWords >= 60*len(run)
	isBase32 := len(run) >= shortestBase32 && !hasAny(run, isLower) && (unspeakable || len(run) >= base32BeyondDoubt)
	isBase62 := !mostlyWords && (unspeakable || hasAny(run, isUpper)) && isWellMixed(run, shortest)
	return (isBase32 || isBase62) && !strings.Contains(lowerASCII(run), "abcdef")
}
