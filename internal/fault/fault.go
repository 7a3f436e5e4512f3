// Package fault owns the error that users see: a stable code, the cause, and the next step.
//
// Make one where the cause is known, with [Usage] for a wrong request and [Failed] for work that could
// not be done:
//
//	return fault.Failed(fault.CodeLocked, "another command is at work").Then("Wait for it to end.")
//
// A front end calls [From] on whatever error it gets.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// Error is a failure that the user can act on.
type Error struct {
	// Code is the text of a [Code]. The field is a plain string, since package wiki exports it.
	Code string `json:"code"`
	// Message names the cause.
	Message string `json:"message"`
	// Hint names the next step.
	Hint string `json:"hint"`
	// Usage is true if the request or the configuration was wrong, and false
	// if a valid request could not be carried out.
	Usage bool `json:"-"`

	cause error
}

// Usage reports a wrong request. The format may wrap a cause with %w.
func Usage(code Code, format string, args ...any) *Error {
	e := Failed(code, format, args...)
	e.Usage = true
	return e
}

// Failed reports work that could not be done. The format may wrap a cause with %w.
func Failed(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: string(code), Message: err.Error(), cause: errors.Unwrap(err)}
}

// Then sets the next step and returns e.
func (e *Error) Then(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Error returns the cause.
func (e *Error) Error() string { return e.Message }

// Unwrap returns the underlying error, if there is one.
func (e *Error) Unwrap() error { return e.cause }

// From gives any error the shape of an Error.
func From(err error) *Error {
	if errors.Is(err, context.Canceled) {
		return Failed(CodeInterrupted, "interrupted").Then("Nothing was lost. Run the command again to finish.")
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return Failed(CodeFailed, "%w", err).Then("Fix the cause above, then run the command again.")
}

// Is reports whether err is, or wraps, an Error with that code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == string(code)
}
