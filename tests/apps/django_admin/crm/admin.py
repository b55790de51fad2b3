from django.conf import settings
from django.contrib import admin

from .models import Customer, Order, OrderLine

if "unfold" in settings.INSTALLED_APPS:
    from unfold.admin import ModelAdmin, TabularInline
else:
    from django.contrib.admin import ModelAdmin, TabularInline
if settings.LANGUAGE_CODE == "zh-hans":
    _CHINESE = "编号 名称 电子邮箱 电话 等级 加入日期 信用额度 启用 备注"
    for field, label in zip(Customer._meta.fields[1:], _CHINESE.split(), strict=True):
        field.verbose_name = label


@admin.register(Customer)
class CustomerAdmin(ModelAdmin):
    list_display = ("code", "name", "email", "tier", "credit_limit")
    search_fields = ("=code", "name")


class Lines(TabularInline):
    model = OrderLine
    extra = 1


@admin.register(Order)
class OrderAdmin(ModelAdmin):
    list_display = ("number", "reference", "customer")
    search_fields = ("=reference",)
    inlines = (Lines,)
