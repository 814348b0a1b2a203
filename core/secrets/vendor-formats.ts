/** A credential that starts a word with a fixed prefix of at least three characters. `body` follows the prefix. */
export type PrefixedFormat = [format: string, prefixes: string, body: RegExp];

const alnum = (min: number): RegExp => new RegExp(`[A-Za-z0-9]{${min},}`, 'y');
const urlSafe = (min: number): RegExp => new RegExp(`[\\w-]{${min},}`, 'y');
const base64 = (min: number): RegExp => new RegExp(`[\\w+/-]{${min},}={0,2}`, 'y');
const dotted = (min: number): RegExp => new RegExp(`[\\w.-]{${min - 1},}[\\w-]`, 'y');
const hex = (min: number, max = min): RegExp => new RegExp(`[0-9a-fA-F]{${min},${max}}(?![A-Za-z0-9])`, 'y');

/**
 * Prefixes are separated by spaces, and the longest one that fits wins. Most bodies are open-ended, since vendors
 * lengthen their keys and redaction must not leave a tail. Keys with no prefix are found by the name they are given.
 */
export const PREFIXED_FORMATS: PrefixedFormat[] = [
  // Clouds and hosting
  ['aws-access-key', 'AKIA ASIA ABIA ACCA', /[A-Z0-9]{16}(?![A-Za-z0-9+/])/y],
  ['aws-session-token', 'IQoJb3JpZ2lu FwoGZXIvYXdz', base64(80)],
  ['aws-bedrock-key', 'ABSKQmVkcm9ja bedrock-api-key-', base64(60)],
  ['google-api-key', 'AIza', /[\w-]{35,40}(?![\w+/-])/y],
  ['google-oauth-secret', 'GOCSPX-', urlSafe(24)],
  ['google-access-token', 'ya29.', dotted(40)],
  ['google-refresh-token', '1//0', urlSafe(40)],
  ['alibaba-access-key', 'LTAI', /[A-Za-z0-9]{16,22}(?![\w+/])/y],
  ['tencent-secret-id', 'AKID', /[A-Za-z0-9]{32}(?![\w+/])/y],
  ['yandex-api-key', 'AQVN', /[\w-]{35,38}(?![\w+/-])/y],
  ['digitalocean-token', 'dop_v1_ doo_v1_ dor_v1_', alnum(60)],
  ['heroku-token', 'HRKU-', urlSafe(36)],
  ['fly-token', 'fo1_ fm1r_ fm1a_ fm2_', base64(40)],
  ['netlify-token', 'nfp_ nfc_ nfo_ nfu_', alnum(32)],
  ['vercel-token', 'vcp_ vci_ vca_ vcr_ vck_', alnum(24)],
  ['vercel-blob-token', 'vercel_blob_rw_', urlSafe(30)],
  ['render-key', 'rnd_', alnum(24)],
  ['cloudflare-origin-key', 'v1.0-', /[0-9a-f]{24}-[0-9a-f]{100,}/y],
  ['tailscale-key', 'tskey-auth- tskey-api- tskey-client- tskey-scim- tskey-webhook-', urlSafe(24)],
  ['openshift-token', 'sha256~', urlSafe(43)],
  ['pulumi-token', 'pul-', hex(40)],
  ['deno-token', 'ddp_ ddo_', alnum(32)],
  // Source, packages and CI
  ['github-token', 'ghp_ gho_ ghu_ ghs_ ghr_', alnum(30)],
  ['github-token', 'ghs_', /\d{1,12}_eyJ[\w.-]{60,}[\w-]/y],
  ['github-token', 'github_pat_', /\w{50,}/y],
  ['gitlab-token', 'glpat- gldt- glrt- glptt- glcbt- glft- glsoat- gloas- glagent- glimt- GR1348941', dotted(20)],
  ['bitbucket-password', 'ATBB', /[A-Za-z0-9]{28,36}(?![\w+/])/y],
  ['atlassian-token', 'ATATT3 ATCTT3', /[\w=-]{60,}/y],
  ['sourcegraph-token', 'sgp_', /\w{40,}/y],
  ['npm-token', 'npm_', alnum(32)],
  ['pypi-token', 'pypi-AgE', urlSafe(50)],
  ['rubygems-key', 'rubygems_', hex(48)],
  ['nuget-key', 'oy2', /[a-z0-9]{43}(?![\w+/])/y],
  ['clojars-token', 'CLOJARS_', alnum(60)],
  ['docker-token', 'dckr_pat_ dckr_oat_', urlSafe(24)],
  ['jfrog-token', 'AKCp cmVmdGtu', /[A-Za-z0-9]{56,72}(?![\w+/])/y],
  ['circleci-token', 'CCIPAT_ CCIPRJ_', /\w{40,}/y],
  ['buildkite-token', 'bkua_ bkct_', alnum(40)],
  ['sonar-token', 'squ_ sqp_ sqa_', hex(40)],
  ['postman-key', 'PMAK-', urlSafe(50)],
  ['prefect-key', 'pnu_ pnb_', alnum(36)],
  // Models
  ['anthropic-key', 'sk-ant-', urlSafe(32)],
  ['openrouter-key', 'sk-or-v1-', alnum(48)],
  ['openai-key', 'sk-proj- sk-svcacct- sk-admin- sk-None-', urlSafe(32)],
  ['openai-key', 'sk-', alnum(32)],
  ['huggingface-token', 'hf_ api_org_', alnum(32)],
  ['replicate-token', 'r8_', alnum(36)],
  ['groq-key', 'gsk_', alnum(48)],
  ['xai-key', 'xai-', alnum(60)],
  ['perplexity-key', 'pplx-', alnum(40)],
  ['nvidia-key', 'nvapi-', urlSafe(56)],
  ['langsmith-key', 'lsv2_pt_ lsv2_sk_', /\w{32,}/y],
  ['pinecone-key', 'pcsk_', /\w{48,}/y],
  ['tavily-key', 'tvly-', urlSafe(28)],
  // Payments and shops
  ['stripe-key', 'sk_live_ rk_live_ sk_test_ rk_test_ sk_prod_', alnum(20)],
  ['stripe-webhook-secret', 'whsec_', base64(28)],
  ['square-token', 'sq0atp- sq0csp-', urlSafe(22)],
  ['braintree-token', 'access_token$production$', /[a-z0-9]{16}\$[0-9a-f]{32}/y],
  ['razorpay-key', 'rzp_live_', alnum(14)],
  ['paddle-key', 'pdl_live_apikey_', /\w{40,}/y],
  ['flutterwave-key', 'FLWSECK- FLWSECK_TEST-', /[0-9a-h]{32}-X/y],
  ['plaid-token', 'access-production- access-development-', /[0-9a-f-]{36}/y],
  ['shopify-token', 'shpat_ shpca_ shppa_ shpss_', alnum(32)],
  ['shippo-token', 'shippo_live_', hex(40)],
  ['easypost-key', 'EZAK', /[A-Za-z0-9]{54}(?![\w+/])/y],
  ['duffel-token', 'duffel_live_', urlSafe(40)],
  // Messaging
  ['slack-token', 'xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xoxe.xoxb- xoxe.xoxp- xapp-', urlSafe(24)],
  ['slack-webhook', 'hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/', base64(40)],
  ['discord-webhook', 'discord.com/api/webhooks/ discordapp.com/api/webhooks/', /\d{17,20}\/[\w-]{60,}/y],
  ['teams-webhook', 'webhook.office.com/webhookb2/', /[\w@/-]{100,}/y],
  ['twilio-key', [...'0123456789abcdef'].map((digit) => `SK${digit}`).join(' '), hex(31)],
  ['sendgrid-key', 'SG.', /[\w-]{16,32}\.[\w-]{32,}/y],
  ['mailgun-key', 'key-', hex(32)],
  ['brevo-key', 'xkeysib- xsmtpsib-', urlSafe(64)],
  ['resend-key', 're_', /[A-Za-z0-9]{8}_[A-Za-z0-9]{24,}/y],
  ['facebook-token', 'EAA', /(?<![+/]EAA)(?![A-Za-z0-9]{0,80}AAAA)[A-Za-z0-9]{90,400}(?![\w+/=])/y],
  // Data and monitoring
  ['databricks-token', 'dapi', hex(32)],
  ['planetscale-token', 'pscale_tkn_ pscale_pw_ pscale_oauth_', dotted(32)],
  ['supabase-key', 'sbp_ sb_secret_', urlSafe(28)],
  ['neon-key', 'napi_', alnum(56)],
  ['neon-password', 'npg_', alnum(12)],
  ['aiven-password', 'AVNS_', urlSafe(16)],
  ['grafana-token', 'glsa_ glc_ eyJrIjoi', base64(32)],
  ['new-relic-key', 'NRAK- NRII- NRIQ-', urlSafe(27)],
  ['sentry-token', 'sntrys_ sntryu_', /[\w+/=]{60,}/y],
  ['dynatrace-token', 'dt0c01.', /[A-Z0-9]{24}\.[A-Za-z0-9]{64}/y],
  ['posthog-key', 'phx_', alnum(40)],
  ['mapbox-token', 'sk.eyJ', dotted(60)],
  // Secret stores
  ['vault-token', 'hvs. hvb. hvr.', urlSafe(24)],
  ['doppler-token', 'dp.pt. dp.st. dp.ct. dp.sa. dp.scim. dp.audit.', dotted(40)],
  ['1password-token', 'ops_eyJ', base64(100)],
  ['age-key', 'AGE-SECRET-KEY-1', alnum(58)],
  // Work tools
  ['notion-token', 'ntn_ secret_', alnum(43)],
  ['linear-key', 'lin_api_ lin_oauth_', alnum(36)],
  ['figma-token', 'figd_', urlSafe(36)],
  ['airtable-token', 'pat', /[A-Za-z0-9]{14}\.[0-9a-f]{64}/y],
  ['hubspot-token', 'pat-na1- pat-na2- pat-eu1-', /[0-9a-f-]{36}/y],
  ['dropbox-token', 'sl.', /(?:u\.)?[\w-]{130,}/y],
  ['contentful-token', 'CFPAT-', urlSafe(40)],
  ['typeform-token', 'tfp_', /\w{40,}/y],
  ['readme-key', 'rdme_', alnum(60)],
  ['frameio-token', 'fio-u-', urlSafe(60)],
  ['adobe-secret', 'p8e-', urlSafe(32)],
];

/** A credential whose fixed part lies inside it. `lead` must end at the anchor, and `rest` follows it. */
export type AnchoredFormat = [format: string, anchor: string, lead: RegExp, rest: RegExp];

export const ANCHORED_FORMATS: AnchoredFormat[] = [
  ['telegram-token', ':AA', /\d{8,12}$/, urlSafe(32)],
  ['terraform-token', '.atlasv1.', /[A-Za-z0-9]{14}$/, urlSafe(60)],
  ['mailchimp-key', '-us', /(?<![0-9a-f])[0-9a-f]{32}$/, /\d{1,2}(?![\w-])/y],
  ['azure-client-secret', 'Q~', /[\w~.-]{3}\d$/, /[\w~.-]{31,34}(?![\w~-])/y],
  ['azure-key', 'JQQJ99', /[A-Za-z0-9]{52}$/, alnum(26)],
  ['discord-token', '.G', /(?<!\w)[MNO][A-Za-z0-9]{23,27}$/, /[\w-]{5}\.[\w-]{27,}/y],
];
