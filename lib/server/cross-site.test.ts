import { expect, test } from 'vitest'
import { isCrossSite } from './cross-site'

const PUBLIC_URL = 'https://studio.example.com'

test.each([
  ['a page of Studio', 'POST', { 'sec-fetch-site': 'same-origin' }, false],
  ['another site', 'POST', { 'sec-fetch-site': 'cross-site' }, true],
  ['a sibling host or port, which is sent the cookies', 'POST', { 'sec-fetch-site': 'same-site' }, true],
  ['a link from another site', 'GET', { 'sec-fetch-site': 'cross-site' }, false],
  ['the public address, behind a proxy', 'POST', { origin: PUBLIC_URL, host: '127.0.0.1:3000' }, false],
  ['the host that was asked, over plain HTTP', 'POST', { origin: 'http://box:3000', host: 'box:3000' }, false],
  ['another port, over plain HTTP', 'POST', { origin: 'http://box:4000', host: 'box:3000' }, true],
  ['a sandboxed frame', 'POST', { origin: 'null', host: 'box:3000' }, true],
  ['a program', 'POST', { host: 'box:3000' }, false],
])('a request from %s: %s %j is cross-site: %s', (_, method, headers, expected) => {
  expect(isCrossSite({ method, headers }, PUBLIC_URL)).toBe(expected)
})
