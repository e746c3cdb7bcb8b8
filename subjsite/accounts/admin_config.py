from django.contrib.admin import apps


class AuditedAdmin(apps.AdminConfig):
    default_site = "subjsite.accounts.admin_site.AuditedSite"
