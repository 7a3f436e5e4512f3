package change

import (
	"context"
	"fmt"
	"os"

	"wikitool/internal/text/plain"
)

type listenerKey struct{}

// WithListener returns a context whose notes go to listen rather than to stderr.
func WithListener(ctx context.Context, listen func(note string)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listen)
}

// Notify tells the user something that they must hear whatever the command's
// result, such as where their text was kept. Any command that writes can have
// such news, since any of them may settle what a killed one left.
func Notify(ctx context.Context, format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if listen, ok := ctx.Value(listenerKey{}).(func(string)); ok {
		listen(note)
		return
	}
	fmt.Fprintln(os.Stderr, "wikitool: "+plain.Line(note))
}
