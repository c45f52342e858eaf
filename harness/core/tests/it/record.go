// Records Go's results for generated inputs as JSON Lines:
//
//	go run record.go KUBERNETES-VERSION CASES-PER-FUNCTION > go_results/KUBERNETES-VERSION.jsonl
//
// Run it with the toolchain that built that version's API server.
package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand"
	"net"
	"net/mail"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var random *rand.Rand

// pick chooses among words separated by spaces, in which ␣ stands for a space.
func pick(words string) string {
	all := strings.Split(words, " ")
	return strings.ReplaceAll(all[random.Intn(len(all))], "␣", " ")
}

// near generates strings within a few edits of one of the seeds.
func near(seeds, pieces string) func() string {
	return func() string {
		text := []rune(pick(seeds))
		for edits := random.Intn(4); edits > 0; edits-- {
			at := random.Intn(len(text) + 1)
			end := min(len(text), at+random.Intn(3))
			text = []rune(string(text[:at]) + pick(pieces+" ") + string(text[end:]))
		}
		return string(text)
	}
}

func joined(pieces string, most int) func() string {
	return func() (text string) {
		for count := random.Intn(most + 1); count > 0; count-- {
			text += pick(pieces)
		}
		return text
	}
}

func pattern(depth int) string {
	switch choice := random.Intn(8); {
	case depth == 0 || choice == 0:
		return pick(`a b é K . ^ $ \b \B \d \W \s \pL \p{Lu} \P{Greek} [a-c] [^a] [[:upper:]é] [^\W_] \x41 \Qa.\E \n (?i) (?m) (?s) (?U) `)
	case choice < 4:
		return pattern(depth-1) + pattern(depth-1)
	case choice == 4:
		return pattern(depth-1) + "|" + pattern(depth-1)
	}
	return pick("( (?: (?i: (?P<n>") + pattern(depth-1) + ")" + pick("* + ? *? +? ?? {2} {0,2} {1,} {0} ")
}

func answer(err error, parts ...any) string {
	if err != nil {
		return err.Error()
	}
	return strings.TrimSuffix(fmt.Sprintln(parts...), "\n")
}

func orNone(value any, err error) string {
	if err != nil {
		return "none"
	}
	return fmt.Sprint(value)
}

func match(text, subject string) string {
	re, err := regexp.Compile(text)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%v %q", re.MatchString(subject), re.FindAllString(subject, -1))
}

func main() {
	random = rand.New(rand.NewSource(int64(crc32.ChecksumIEEE([]byte(os.Args[1])))))
	rows, _ := strconv.Atoi(os.Args[2])
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	ask2 := func(question string, first, second func() string, reply func(a, b string) string) {
		for row := 0; row < rows; row++ {
			a, b := first(), second()
			out.Encode([]string{question, a, b, reply(a, b)})
		}
	}
	ask := func(question string, input func() string, reply func(string) string) {
		ask2(question, input, func() string { return "" }, func(a, _ string) string { return reply(a) })
	}

	subjects := joined("a a b c A k K \u212a é É α 1 _ ␣ \n . \u0378 \U0001F600", 6)
	ask2("regexp", func() string { return pattern(3) }, subjects, match)
	ask2("regexp", joined(`a é ( ) ) (? (?P< (?< > i - : | * + ? { } {2} {1000} {1001} {2,1} {01} , [ [ ] ] ^ [: :] [:alpha:] `+
		`[:^word:] \ \d \p \pL \p{ \Q \E \x \x{ 41 110000 D800 \0 \1 7 \8 \z \Z \C \_ && ~~`, 7), subjects, match)
	ask2("regexp", func() string {
		return pick(`\p \P (?i)\p (?i)\P`) + "{" + pick("  ^") + pick("L l Lu LU LC Lc C Cn Cs Co Zl Any any ASCII Ascii Assigned "+
			"Letter lowercase-letter punct Greek greek Grek Latin Common Old_Italic SignWriting Garay Mn L_") + "}"
	}, subjects, match)
	ask("quote", joined("a \" \\ \a \v \x00 \x7f \u0080 \u00a0 \u00ad é \u2028 \ufffd \U0001F600 \U000e0001 \u2ffc", 5), strconv.Quote)
	ask("number", near("0 1 -12 1.5 1e6 123456 1e21 1e-5 0x1.8p3 0x_1p-1074 inf -Infinity NaN 9223372036854775807 1e308 true", "0 9 _ . e p + - x f"),
		func(text string) string {
			float, err := strconv.ParseFloat(text, 64)
			return answer(nil, orNone(strconv.ParseInt(text, 10, 64)), orNone(strconv.ParseUint(text, 10, 64)),
				orNone(strconv.ParseBool(text)), orNone(fmt.Sprintf("%v %.2e %.1f", float, float, float), err))
		})
	ask("json", func() string {
		scalars := `null true 1.0 -0.5 1e6 1.5e-7 1e21 123456789.5 1e20 "" "<é&\"\\\n\u0001\u2028€" [] {} [null,"a"]`
		return fmt.Sprintf(pick(`%s%.0s [%s,%s] {"b":%s,"a<":[%s]}`), pick(scalars), pick(scalars))
	}, func(text string) string {
		var value any
		json.Unmarshal([]byte(text), &value)
		marshalled, _ := json.Marshal(value)
		return fmt.Sprintf("%s %d %v %#v", marshalled, len(marshalled), value, value)
	})
	encoded := near("YQ== YWI= YWJj YWJjZA== -_-_ ++//", "= \n A - + é")
	ask("base64", encoded, func(text string) string {
		std, stdErr := base64.StdEncoding.DecodeString(text)
		safe, safeErr := base64.URLEncoding.DecodeString(text)
		return answer(stdErr, fmt.Sprintf("%x", std)) + "; " + answer(safeErr, fmt.Sprintf("%x", safe))
	})
	ask("duration", near("0 1h2m3.5s -1.25ms 15µs 2562047h47m16.854775807s .5m", "0 99999999999 . - s n d ␣ é"),
		func(text string) string {
			strict, strictErr := time.ParseDuration(text)
			return answer(strictErr, strict)
		})
	times := near("2024-02-29 2023-12-31T23:59:59Z 0000-01-01T00:00:00.123+05:30 9999-12-31t23:59:59,1234567891-24:60 2001-02-03T04:05:06",
		"00 13 25 61 9 0 : - T t z . é")
	ask("time", times, func(text string) string {
		show := func(t time.Time, err error) string { return answer(err, t.Unix(), t.Format(time.RFC3339Nano)) }
		return show(time.Parse(time.RFC3339, text)) + "; " + show(time.Parse(time.DateOnly, text)) + "; " + show(time.Parse("2006-01-02T15:04:05", text))
	})
	addresses := "10.0.0.1 127.0.0.1 224.0.0.9 169.254.1.1 255.255.255.255 :: ::1 ff02::1 fe80::a 2001:db8:0:0:1:0:0:1 1:2:3:4:5:6:1.2.3.4 ::1.2.3.4"
	ips := near(addresses, "0 00 256 f : :: . % é")
	lengths := "/0 /8 /24 /32 /33 /64 /128 /129 / "
	if !strings.HasPrefix(os.Args[1], "1.29") { // Its toolchain allows these, but it has no CIDR library.
		lengths += " /08 /+8"
	}
	prefixes := func() string { return ips() + pick(lengths) }
	ask2("ip", prefixes, ips, func(a, b string) string {
		ip, ipErr := netip.ParseAddr(b)
		prefix, err := netip.ParsePrefix(a)
		if ipErr != nil || err != nil || ip.Zone() != "" || ip.Is4In6() {
			return answer(ipErr, ip.Zone() != "", ip.Is4In6()) + "; " + answer(err, prefix, prefix.Masked())
		}
		return answer(nil, ip, prefix.Contains(ip), prefix.Overlaps(netip.PrefixFrom(ip, 16)), ip.IsUnspecified(), ip.IsLoopback(),
			ip.IsLinkLocalMulticast(), ip.IsLinkLocalUnicast(), ip.IsGlobalUnicast())
	})
	urls := near("https://u:p@example.com:80/a%20b/é?k=v+w&k=%41&x#f /a/b //h/p mailto:a@b http://[::1%25e]:8/ http://[1.2.3.4] a:/b * file:///x",
		"/ : @ ? # [ ] % %2f %25 %c3%a9 ␣ ; & = * ! \t é")
	ask("url", urls, func(text string) string {
		_, requestErr := url.ParseRequestURI(text)
		u, err := url.Parse(text)
		if err != nil {
			return answer(requestErr) + "; " + err.Error()
		}
		return answer(requestErr) + "; " + answer(nil, u, u.Scheme, u.Host, u.Hostname(), u.Port(), u.EscapedPath(), u.Query())
	})
	format := func(name string, input func() string, accepts func(string) bool) {
		ask2("format", func() string { return name }, input, func(_, text string) string { return fmt.Sprint(accepts(text)) })
	}
	format("ipv6", ips, func(text string) bool { return net.ParseIP(text) != nil && strings.Contains(text, ":") })
	format("mac", near("01:23:45:67:89:ab 01-23-45-67-89-AB-cd-ef 0123.4567.89ab 0123456789ab", "0 g : - ."),
		func(text string) bool { _, err := net.ParseMAC(text); return err == nil })
	format("email", near(`a@b.c A␣B␣<a@b> "a␣b"@c a@[1.2.3.4] g:a@b; a@b␣(c) =?x?q?a?=␣<a@b> a@b(=?x?b?YQ==?=)`, `␣ . , " \ ( ) < > @ ; é = a`),
		func(text string) bool { _, err := mail.ParseAddress(text); return err == nil })
}
