import { credentialKind } from './credential-names';
import { findSecrets, mergeMatches, type SecretMatch } from './detect';

/** A shell word, or a quoted string that may be escaped because it sits inside another. */
const VALUE = String.raw`\\"[^"\\\n]{1,512}|"[^"\n]{1,512}|'[^'\n]{1,512}|[^\s"'\\;|&)]{1,512}`;
const SAME_COMMAND = String.raw`[^\n|;&]{0,300}?`;

/** The first group is the name and the second the value. Whether it is a credential depends on the name. */
const NAMED = [
  String.raw`(?<![\w-])([\w-]{2,60})(?:\\?["'])?(?:=|(?<=["'])\s{0,2}:\s{0,2})(?=(${VALUE}))`,
  String.raw`(?:\s-{1,2}|\b(?:set|setx|config(?! set)|ENV)\s+(?:-\S{1,20}\s+)?(?:[\w./:-]{0,80}[.:/])?)([A-Za-z_][\w-]{1,60})[ \t]+(?!-)(?=(${VALUE}))`,
  String.raw`(?:["']|-H ?)([\w-]{2,60}):[ \t]{0,4}(?:(?:[Bb]earer|Basic|[Tt]oken|Bot)[ \t]+)?(?=([^"'\n]{1,512}))`,
].map((source) => new RegExp(source, 'dg'));

const ALSO_CREDENTIALS =
  /^(?:key|sig|signature|code|otp|pin|jwt|cookie|session|sessionid|passin|passout|storepass|keypass|sshpass|x-amz-signature|oauth2-bearer)$/i;

/**
 * Places where the value is a credential whatever it looks like. The first group is the value. A pattern is slow to
 * compile, so it waits for a text that has one of the words before it.
 */
const POSITIONAL = [
  ['@', String.raw`://[^\s:/@"']{0,128}:([^\s/"']{1,256})@`],
  ['@', String.raw`https?://([\w-]{16,256})@`],
  [
    'curl wget http xh lftp',
    String.raw`\b(?:curl|wget|https?|xh|lftp)\b${SAME_COMMAND}\s(?:-[a-zA-Z]{0,4}[uUa]|--user|--proxy-user)[ =]?["']?[^\s:"']{0,128}[:,](?!//)([^\s"']{1,256})`,
  ],
  ['curl', String.raw`\bcurl\b${SAME_COMMAND}\s-b ?(${VALUE})`],
  ['mysql mariadb', String.raw`\b(?:mysql|mariadb)[\w-]{0,12}\b${SAME_COMMAND}\s-p(${VALUE})`],
  ['sshpass mongo login 7z', String.raw`\b(?:sshpass|mongo\w{0,8}|login|7za?)\b${SAME_COMMAND}\s-p ?(${VALUE})`],
  ['-cli', String.raw`\b(?:redis|valkey)-cli\b${SAME_COMMAND}\s(?:-a|AUTH) (${VALUE})`],
  [
    'sqlcmd bcp zip mosquitto_ ipmitool',
    String.raw`\b(?:sqlcmd|bcp|(?:un)?zip|mosquitto_\w{3}|ipmitool)\b${SAME_COMMAND}\s-P ?(${VALUE})`,
  ],
  ['ldap security', String.raw`\b(?:ldap\w{3,8}|security)\b${SAME_COMMAND}\s-w (${VALUE})`],
  ['ssh-keygen openssl', String.raw`\b(?:ssh-keygen|openssl)\b${SAME_COMMAND}\s-[NPkK] (${VALUE})`],
  ['htpasswd', String.raw`\bhtpasswd\s+-\w{0,4}b\w{0,4}(?:[ \t]+[^\s;|&]{1,200}){1,2}[ \t]+(${VALUE})`],
  ['secret', String.raw`\bsecret set\b${SAME_COMMAND}\s(?:-b|--body|--value)[ =](${VALUE})`],
  [
    'put-parameter secret',
    String.raw`\b(?:put-parameter|put-secret-value|create-secret)\b${SAME_COMMAND}\s--(?:value|secret-string)[ =](${VALUE})`,
  ],
  ['sqlplus', String.raw`\bsqlplus\b${SAME_COMMAND}\s\w{1,64}/([^\s@]{1,256})`],
  ['smbclient rpcclient', String.raw`\b(?:smb|rpc)client\b${SAME_COMMAND}\s-U ?["']?[^\s%]{1,128}%([^\s"']{1,256})`],
  ['--from-literal', String.raw`--from-literal[ =]["']?[\w.-]{1,64}=(${VALUE})`],
  ['vault', String.raw`\bvault login (?!-)(${VALUE})`],
  [
    'PASSWORD password IDENTIFIED identified',
    String.raw`\b(?:PASSWORD|password|IDENTIFIED BY|identified by)\s{1,4}('[^'\n]{1,256})`,
  ],
].map(([words = '', source = '']) => ({ words: words.split(' '), pattern: new RegExp(source, 'dg') }));

const REFERENCE = /^(?:\$\{?\w+\}?$|\$\(|\[REDACTED)/;

function valueMatch(text: string, [from, end]: [number, number]): SecretMatch[] {
  const start = from + (/^\\?["']/.exec(text.slice(from, from + 2))?.[0].length ?? 0);
  return REFERENCE.test(text.slice(start, end)) ? [] : [{ format: 'credential', start, end }];
}

/**
 * The detector's findings, and every value that a command line or URL passes as a password or token, however weak.
 * That is too eager for blocking a call, and right for text that leaves the machine.
 */
export function findCommandCredentials(text: string): SecretMatch[] {
  const found = findSecrets(text);
  for (const pattern of NAMED) {
    for (const { 1: name = '', indices } of text.matchAll(pattern)) {
      const isCredential = credentialKind(name, { harmlessToo: true }) || ALSO_CREDENTIALS.test(name);
      if (isCredential && indices?.[2]) found.push(...valueMatch(text, indices[2]));
    }
  }
  for (const { words, pattern } of POSITIONAL) {
    if (!words.some((word) => text.includes(word))) continue;
    for (const { indices } of text.matchAll(pattern)) if (indices?.[1]) found.push(...valueMatch(text, indices[1]));
  }
  return mergeMatches(found);
}
