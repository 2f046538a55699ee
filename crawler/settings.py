"""Scrapy's settings. Several of its defaults are unsafe for a crawl of someone else's site."""

from fontsearch.network import ROBOT_NAME, user_agent

BOT_NAME = ROBOT_NAME
USER_AGENT = user_agent()
SPIDER_MODULES = [f"{__package__}.spider", f"{__package__}.check"]
LOG_LEVEL = "INFO"

# A reactor cannot be restarted, so with one a process could crawl only once.
TWISTED_REACTOR_ENABLED = False

DOWNLOAD_DELAY = 1.0
DOWNLOAD_DELAY_JITTER = 0
CONCURRENT_REQUESTS = CONCURRENT_REQUESTS_PER_DOMAIN = 8
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_TIMEOUT = 120
# For pages. Requests for font files carry a limit of their own.
DOWNLOAD_MAXSIZE = 8 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_HANDLERS = dict.fromkeys(["data", "file", "ftp", "ftps", "s3"])
REDIRECT_MAX_TIMES = 10
METAREFRESH_ENABLED = False
COOKIES_ENABLED = False

# Both would listen on a port.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

ROBOTSTXT_OBEY = True
# Scrapy's own ignore Crawl-delay and Retry-After, take a 503 on robots.txt for permission, and
# let a start address redirect anywhere.
DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    f"{__package__}.middlewares.RobotsTxtMiddleware": 50,
    f"{__package__}.middlewares.ThrottleMiddleware": 550,
}
# Requests come from the frontier, not from the page whose callback happens to send them, so they
# have no referrer and no depth, and none may be dropped on the way.
REFERRER_POLICY = "no-referrer"
SPIDER_MIDDLEWARES = {
    "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
    "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
}
