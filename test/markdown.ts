import fc from 'fast-check'

/** A result with every kind of block. */
export const DIGEST = `## Yesterday's tickets

**14 opened**, 11 closed. The *checkout* queue is ~~stable~~ growing.

| Queue | Open | Oldest |
|---|--:|---|
| Billing | 3 | 2 days |
| Checkout | 12 | 5 days |

### To do
1. Answer [ticket 4411](https://help.example.com/t/4411)
2. Check \`retry_limit\`
   - in staging first

> Card payments fail since 09:10.
`

const PIECES = [
  ...['*', '**', '_', '~~', '`', '```', '\n', '\n\n', '\r\n', ' ', '    ', '> ', '- ', '1. ', '# ', '---', '\\', '|'],
  ...[
    '[',
    ']',
    '(',
    ')',
    '![',
    '](',
    '<',
    '>',
    '"',
    '&lt;',
    '&#64;',
    '&#x202e;',
    '\u202e',
    '\0',
    '\ud83d',
    '😀',
    'word',
  ],
  ...['| a | b |\n|---|---|\n', '[x]: javascript:alert(1)\n', '[x]', '<br>', '@', 'everyone', 'at>', '!here>'],
  ...['<script>alert(1)</script>', '<img src=x onerror=alert(1)>', '![pixel](https://evil.example/p.png)'],
  ...['javascript:alert(1)', 'JaVa\tScript:alert(1)', 'data:text/html,x', 'https://evil.example/a|b(c)"d'],
  ...[
    '[https://bank.example](https://evil.example)',
    '<https://bank.example@evil.example>',
    '[a](mailto:a@b.co?bcc=c)',
  ],
  ...['<!channel>', '<@U123>', '<#C123>', '<!subteam^S1>', '@everyone', '@here', '<@&123>', '<at>Ann</at>'],
  ...['<https://evil.example|bank>', '\\[bank\\](https://evil.example)', 'https://evil.example/@everyone'],
]

/** Markdown's marks, mixed with what must never get through. */
export const hostileMarkdown = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' })
  .map((pieces) => pieces.join(''))
