package cache

import (
	"crypto/sha256"
	"encoding/binary"
)

// Digest stands for all that a kept result was worked out from. It is the same in every run.
type Digest uint64

// Digester makes digests, one after another. The zero value is ready.
type Digester struct{ input encoder }

// Text adds to what the next digest covers.
func (d *Digester) Text(texts ...string) { d.input.string(texts...) }

// Bool adds to what the next digest covers.
func (d *Digester) Bool(b bool) { d.input.bool(b) }

// Digest adds to what the next digest covers.
func (d *Digester) Digest(other Digest) { d.input.fixed(int64(other)) }

// Sum returns the digest of what has been added, and starts again.
func (d *Digester) Sum() Digest {
	sum := sha256.Sum256(d.input.buf)
	d.input.buf = d.input.buf[:0]
	return Digest(binary.LittleEndian.Uint64(sum[:]))
}
