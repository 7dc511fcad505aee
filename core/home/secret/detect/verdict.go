package detect

// Reason says what a file was found to hold. A later one says more than an earlier one. Layers store these numbers.
type Reason uint8

// The reasons.
const (
	Nothing Reason = iota
	Unsearched
	RandomValue
	NamedValue
	LoneToken
	URLPassword
	KnownToken
	KeyStore
	PrivateKey
)

// String is the rest of "it …".
func (r Reason) String() string {
	return [...]string{
		Nothing:     "holds no secret",
		Unsearched:  "may hold secrets, and is too large to search or cannot be read",
		RandomValue: "holds a long random value, which may be a secret",
		NamedValue:  "holds a value under a secret's name",
		LoneToken:   "is nothing but a token or a password",
		URLPassword: "holds a URL with a password",
		KnownToken:  "holds a token of a known service",
		KeyStore:    "is a store of keys or logins",
		PrivateKey:  "holds a private key",
	}[r]
}

// Proof is how much a value must look like a secret.
type Proof uint8

// The levels of proof.
const (
	Evident   Proof = iota // for source code, which is full of examples: only what looks random
	Plausible              // for the user's own settings: a weak password too
)

// Verdict is the result of a search.
type Verdict struct {
	Reason Reason
	// Maskable says that Scan finds all that the search did, if it is given the file's name with Suffix added.
	Maskable bool
	Suffix   string
}
